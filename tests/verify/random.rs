//! Seeded random choices.

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a number"))
}

/// How many cases to try where `usual` is enough for every day.
pub fn cases(usual: usize) -> usize {
    usual * setting("JVMLAB_SCALE", 1) as usize
}

pub fn generator() -> fastrand::Rng {
    fastrand::Rng::with_seed(setting("JVMLAB_SEED", 1))
}

pub fn pick<'a, T>(random: &mut fastrand::Rng, items: &'a [T]) -> &'a T {
    &items[random.usize(..items.len())]
}
