// Tells instrumented code which mutant is on, and notes in a trail which switches it passes. Each mutated file gets a
// copy, with a constant STRAY_TRAIL. It must compile in every edition, without a prelude and without unsafe code.
#![allow(warnings, unused, unused_extern_crates, unused_qualifications, unused_results, let_underscore_drop)]

extern crate std;
use self::std::cell::{Cell, RefCell};
use self::std::io::Write;
use self::std::prelude::v1::*;
use self::std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use self::std::sync::Once;
use self::std::{env, fs, process, thread};

/// With this in WATCHED, no mutant is on and the passes of every switch are counted.
const EVERY_SWITCH: usize = 0;
/// Stands for a switch in the trail, where a loop has taken a turn.
const LOOPS: usize = 0;

static SETTINGS: Once = Once::new();
static WATCHED: AtomicUsize = AtomicUsize::new(EVERY_SWITCH);
static MUTANT: AtomicUsize = AtomicUsize::new(0);
static MOST_PASSES: AtomicUsize = AtomicUsize::new(0);
static FIRED: Once = Once::new();

self::std::thread_local!(static COUNTS: RefCell<Vec<usize>> = RefCell::new(Vec::new()));
self::std::thread_local!(static PASSES: Cell<usize> = Cell::new(0));

/// The mutant to run at a switch, or 0 for the original. Only the compiler has a use for `_receipt`.
pub(super) fn pick(switch: usize, _receipt: Option<&str>) -> usize {
    let watched = WATCHED.load(Relaxed);
    if watched != EVERY_SWITCH && watched != switch {
        return 0;
    }
    SETTINGS.call_once(read_settings);
    match WATCHED.load(Relaxed) {
        EVERY_SWITCH => count(switch),
        other if other != switch => 0,
        _ => fire(switch),
    }
}

/// Begins each turn of a loop near a switch.
pub(super) fn turn() {
    SETTINGS.call_once(read_settings);
    if WATCHED.load(Relaxed) == EVERY_SWITCH {
        count(LOOPS);
    } else if MUTANT.load(Relaxed) != 0 {
        stop_if_endless();
    }
}

fn read_settings() {
    MUTANT.store(setting("PROOFMARK_MUTANT"), Relaxed);
    MOST_PASSES.store(setting("PROOFMARK_MOST_PASSES"), Relaxed);
    WATCHED.store(setting("PROOFMARK_SWITCH"), Relaxed);
}

fn setting(name: &str) -> usize {
    env::var(name).unwrap_or_default().parse().unwrap_or(0)
}

/// Notes a thread's 1st, 2nd, 4th pass and so on. The test harness names each thread after its test.
fn count(switch: usize) -> usize {
    let counted = COUNTS.try_with(|counts| {
        let mut counts = counts.borrow_mut();
        while counts.len() <= switch {
            counts.push(0);
        }
        let passes = &mut counts[switch];
        *passes += 1;
        *passes
    });
    match counted {
        Ok(passes) if passes & (passes - 1) != 0 => (),
        Ok(passes) => note(switch, passes, thread::current().name().unwrap_or("")),
        Err(_) => note(switch, 1, ""),
    }
    0
}

fn fire(switch: usize) -> usize {
    FIRED.call_once(|| note(switch, 1, ""));
    stop_if_endless();
    MUTANT.load(Relaxed)
}

/// Spares the wait for a timeout.
fn stop_if_endless() {
    let passes = PASSES.try_with(|passes| passes.replace(passes.get() + 1)).unwrap_or(0);
    if passes > MOST_PASSES.load(Relaxed) {
        note(LOOPS, passes, "");
        process::exit(1);
    }
}

fn note(switch: usize, passes: usize, test: &str) {
    let trail = env::var("PROOFMARK_TRAIL");
    let path = trail.as_ref().map_or(STRAY_TRAIL, String::as_str);
    let line = self::std::format!("{} {} {}\n", switch, passes, test);
    // To go on would be to pass for code that no test runs.
    let written = fs::OpenOptions::new().create(true).append(true).open(path);
    if written.and_then(|mut file| file.write_all(line.as_bytes())).is_err() {
        process::exit(1);
    }
}
