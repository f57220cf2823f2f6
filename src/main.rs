fn main() -> std::process::ExitCode {
    sysi::cli::main()
}
