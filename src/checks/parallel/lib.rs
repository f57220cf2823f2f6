//! Runs a check on many functions at once.
//!
//! Claim: each item gets exactly one result, in the items' order, since each has a slot that is set once. So no function
//! goes unchecked, and what a build says does not depend on the number of threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

/// The checks recurse over programs and terms. Untouched stack costs only address space.
const STACK_BYTES: usize = 256 << 20;
const MOST_THREADS: usize = 8;
/// Work shorter than this shows no progress bar.
const QUIET: Duration = Duration::from_millis(700);

/// Uses `jobs` threads, or by default one for each core up to eight. Long work shows a progress bar
/// if standard error is a terminal.
pub fn each<T: Sync, R: Send>(
    jobs: Option<usize>,
    doing: &'static str,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    if items.is_empty() {
        return Vec::new();
    }
    let (finished, started, bar) = (AtomicU64::new(0), Instant::now(), OnceLock::new());
    let watched = |item: &T| {
        let result = work(item);
        let count = finished.fetch_add(1, Ordering::Relaxed) + 1;
        if started.elapsed() > QUIET {
            bar.get_or_init(|| progress_bar(doing, items.len())).set_position(count);
        }
        result
    };
    let cores = || std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let threads = jobs.unwrap_or_else(cores).min(items.len()).min(room_for_threads()).max(1);
    // Functions differ greatly in cost, so each is a task of its own.
    let in_pool =
        |pool: &ThreadPool| pool.install(|| items.par_iter().with_max_len(1).map(watched).collect());
    // The pool is scoped so that its stacks are given back before a program is simulated.
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    let results = pool.build_scoped(ThreadBuilder::run, in_pool);
    // With no room for a thread, this one does the work.
    let results = results.unwrap_or_else(|_| items.iter().map(watched).collect());
    bar.get().inspect(|bar| bar.finish_and_clear());
    results
}

/// Under a limit on address space, stacks may take a quarter of it.
fn room_for_threads() -> usize {
    #[cfg(target_os = "linux")]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        return usize::try_from(limit / 4).unwrap_or(usize::MAX) / STACK_BYTES;
    }
    usize::MAX
}

fn progress_bar(doing: &'static str, count: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg:>12} [{bar:30}] {pos}/{len} functions").expect("a valid template");
    ProgressBar::new(count as u64).with_style(style.progress_chars("=> ")).with_message(doing)
}
