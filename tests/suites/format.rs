//! `sysi fmt`, `doctor` and `completions`.

use sysi_sexp::tokens;

use crate::prove::provable;
use crate::support::{Run, SOLVER, Scratch, Suite, files_in, sysi};

pub fn register(suite: &mut Suite) {
    suite.test("format::programs_are_formatted", &[], || {
        let directories = ["programs", "programs/bench", "programs/mixed", "programs/std", "programs/sysk"];
        sysi()
            .args(["fmt", "--check"])
            .args(directories.iter().flat_map(|it| files_in(it, "sysp")))
            .succeeds();
    });
    suite.test("format::layout", &[], layout);
    suite.test("format::scrambled", &[], scrambled);
    suite.test("format::in_place", &[], in_place);
    suite.test("doctor", &[SOLVER], || {
        assert!(sysi().arg("doctor").succeeds().text().contains("version"));
        sysi()
            .args(["doctor", "--solver", "/bin/false"])
            .outcome()
            .expect_status(2)
            .expect_stderr("error[solver]");
    });
    suite.test("completions", &[], || {
        for shell in ["bash", "zsh", "fish"] {
            let script = sysi().args(["completions", shell]).succeeds().text();
            assert!(script.contains("explore") && script.contains("linear-evict"), "{shell}");
        }
    });
}

fn format(text: &str) -> String {
    sysi().args(["fmt", "-"]).feed(text.as_bytes()).expect_status(0).text()
}

fn layout() {
    let messy = "\n\n;; Top.  \n(const A u8 1)(fn f\t([x u8])   u8  ; why\n\n\n\n(if (< x 1)\n2\n(cond\n((= x 1)\n3)\n(else\n4 ; last\n)\n))\n)";
    let tidy = "\
;; Top.
(const A u8 1)
(fn f ([x u8]) u8  ; why

  (if (< x 1)
      2
      (cond
        ((= x 1)
         3)
        (else
         4 ; last
         ))))
";
    assert_eq!(format(messy), tidy);
    let long = format(&format!("(fn f () unit {})", "(print \"some text\")".repeat(9)));
    assert_eq!(long.lines().count(), 10, "{long}");
    assert_eq!(format(" \n"), "");
}

/// However a program is spaced, formatting keeps its tokens, and a second time changes nothing.
fn scrambled() {
    let words =
        |text: &str| tokens(text).map(|(_, range)| text[range].trim_end().to_owned()).collect::<Vec<_>>();
    for (path, seed) in provable().into_iter().zip(0..) {
        let (text, mut random) =
            (std::fs::read_to_string(path).unwrap().replace('\r', "\n"), fastrand::Rng::with_seed(seed));
        let (mut messy, odds) = (String::new(), [4, 20, 1000][seed as usize % 3]);
        for word in words(&text) {
            let gaps = ["\n", "\n\n\n  ", "\t ", " #| a\n b |# ", " ; (\n"];
            messy += &word;
            messy += if word.starts_with(';') {
                "\n"
            } else {
                gaps.get(random.usize(..odds * gaps.len())).unwrap_or(&" ")
            };
        }
        let once = format(&messy);
        assert_eq!(words(&once), words(&messy));
        assert_eq!(format(&once), once);
    }
}

fn in_place() {
    let scratch = Scratch::new();
    let (good, bad) =
        (scratch.write("good.sysp", "(fn f () unit\r\n(f))"), scratch.write("bad.sysp", "(fn f ()  unit"));
    assert!(
        sysi()
            .args(["fmt", "--check"])
            .arg(&good)
            .outcome()
            .expect_status(1)
            .text()
            .ends_with("good.sysp:2: not formatted\n")
    );
    sysi().arg("fmt").args([&bad, &good]).outcome().expect_status(1).expect_stderr("never closed");
    assert_eq!(
        [good, bad].map(|path| std::fs::read_to_string(path).unwrap()),
        ["(fn f () unit\r\n  (f))\r\n", "(fn f ()  unit"]
    );
}
