"""Measures jvmlab beside its peers. Run `python -m benches --list` in the checkout."""
