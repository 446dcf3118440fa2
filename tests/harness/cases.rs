//! Property tests, with bodies that rustfmt can reach.

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner, contextualize_config};

/// Checks the same cases on every run. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` explore others.
pub fn for_any<S: Strategy>(cases: u32, strategy: S, check: impl Fn(S::Value)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        // In milliseconds. Each try starts the binary again.
        max_shrink_time: 60_000,
        ..Config::default()
    };
    let outcome = TestRunner::new(contextualize_config(config)).run(&strategy, |case| {
        check(case);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}
