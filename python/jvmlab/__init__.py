"""A JVM for teaching: frames, slots and the operand stack, forwards and backwards.

`compile`, `assemble` and `load` give a `Program`, which runs, steps and traces.
"""

# Each name is imported on first use, so that the shell starts quickly and the pytest plugin costs nothing.
from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from jvmlab.errors import *  # noqa: F403
    from jvmlab.limits import Limits as Limits
    from jvmlab.loading import assemble as assemble
    from jvmlab.loading import compile as compile
    from jvmlab.loading import load as load
    from jvmlab.program import Program as Program

    # isort: split
    from jvmlab._core import *  # type: ignore[assignment]  # noqa: F403  # Its `assemble` is not the public one.

    __version__: str

_EXPORTS = {
    "loading": "compile assemble load",
    "program": "Program",
    "limits": "Limits",
    "errors": """Error Diagnostic SourceError CompileError AssembleError LoadError UnknownName VerifyError
        JavaException LimitExceeded Deadlock""",
    "_core": """Result VM Workbench Trace Profile Difference Exploration Outcome
        Step Thread Frames Frame Locals OperandStack Slot JavaObject Heap Root LoadedClass
        ClassFile Members Field Method Attribute Instruction ExceptionHandler BasicBlock ConstantPool Constant MemberRef
        Event Call Return Throw Unwind Catch TriedHandler Allocate Load Initialize Resolve Collect Switch""",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name == "__version__":
            from importlib.metadata import version

            return version(__name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(__import__(f"{__name__}.{_HOMES[name]}", fromlist=[name]), name)
        return value

    def __dir__() -> list[str]:
        return __all__


def load_ipython_extension(ipython: InteractiveShell) -> None:
    """Register `%%java` and `%%jasmin`; `%load_ext jvmlab` calls this."""
    from jvmlab.magics import register

    register(ipython)
