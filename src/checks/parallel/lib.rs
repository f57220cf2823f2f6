//! Runs a check on many functions at once.
//!
//! Claim: each item gets exactly one result, in the items' order, since each number is handed out once, and a thread
//! that fails ends the whole. So no function goes unchecked, and what a build says does not depend on the number of threads.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// The checks recurse over programs and terms. Untouched stack costs only address space.
const STACK_BYTES: usize = 256 << 20;
const MOST_THREADS: usize = 8;
static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS));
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
    let threads = jobs.unwrap_or_else(|| *CORES).min(items.len()).min(room_for_threads()).max(1);
    // Functions differ greatly in cost, so each thread takes the next when it is free.
    let next = AtomicUsize::new(0);
    let share = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        turns.map_while(|at| Some((at, watched(items.get(at)?)))).collect::<Vec<_>>()
    };
    // A pool's start and end would be a tenth of a small build, so this thread works too. Those that find no room are not missed.
    let mut results = std::thread::scope(|scope| {
        let helper = |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, share).ok();
        let (helpers, mut results): (Vec<_>, _) = ((1..threads).filter_map(helper).collect(), share());
        results.extend(
            helpers
                .into_iter()
                .flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
        results
    });
    results.sort_unstable_by_key(|it| it.0);
    bar.get().inspect(|bar| bar.finish_and_clear());
    results.into_iter().map(|it| it.1).collect()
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
