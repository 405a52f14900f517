"""`python -m jvmlab` is the `jvmlab` command."""

from jvmlab._shell import main

if __name__ == "__main__":
    raise SystemExit(main())
