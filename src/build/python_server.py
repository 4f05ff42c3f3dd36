"""A fork server that compiles and runs Python scripts. The protocol is described in the sandbox's fork_server module.

A request is two packets. The server reads the first: `compile` or `run`, the two sizes of the second, and the modules
to import. Only the child reads the second: the script's path and its arguments, and then its text or its compiled code.
So nothing of a script is ever in the server, and one server can run the scripts of many authors.
"""

import _io
import _thread
import atexit
import gc
import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

CONTROL = 3
# CPython 3.11 specialises a function from its eighth call on.
TRIAL_RUNS = 16
# Copies of stdout and stderr, which a script may close.
STREAMS = [os.dup(1), os.dup(2)]
# Modules that are slow to import and keep no state that a fork could spoil. `random` seeds itself anew. None may
# import a part of another package, as `dataclasses` does: a script would find that there without importing it.
PRELOADED = {
    "_ast", "array", "bisect", "collections", "copy", "datetime", "decimal", "enum", "fractions", "functools",
    "heapq", "itertools", "json", "math", "operator", "queue", "random", "re", "statistics", "string", "threading",
    "typing",
}


def report(status: int, micros: int, kib: int) -> None:
    os.write(CONTROL, (status | micros << 64 | kib << 128).to_bytes(24, "little"))


def preload(names: "list[str]") -> None:
    for name in PRELOADED.intersection(names):
        __import__(name)
    # Many of them import this, and a script must not find it there unless it does so too.
    if "collections.abc" in sys.modules:
        del sys.modules["collections.abc"]
        vars(sys.modules["collections"]).pop("abc", None)
    # Otherwise the first collection in each child would write to, and so copy, every page.
    getattr(gc, "freeze", gc.collect)()


def set_orders(code: "CodeType") -> "list[object]":
    """The order of the items in each constant set."""
    orders: list[object] = [list(value) for value in code.co_consts if isinstance(value, frozenset)]
    return orders + [set_orders(value) for value in code.co_consts if isinstance(value, type(code))]


def compile_script(text: bytes, path: str, *siblings: str) -> int:
    """Prints a line of the modules that are worth importing ahead, and the code."""
    code = compile(text, path, "exec", dont_inherit=True)
    names = sorted(PRELOADED.intersection(code.co_names))
    stored = marshal.dumps(code)
    # A set that is stored and loaded may give its items in another order.
    if set_orders(marshal.loads(stored)) != set_orders(code):
        return 1
    if siblings:
        preload(names)
        # A file beside the script would take the place of a module that is here already.
        if not sys.modules.keys().isdisjoint(siblings):
            return 1
    with open(1, "wb") as stdout:
        stdout.write(" ".join(names).encode() + b"\n" + stored)
    return 0


def run_script(code: bytes, path: str, folder: str, *args: str) -> int:
    """`folder` is empty if the script is alone there, and the server may not read it."""
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__, sys.argv, sys.path[0] = path, [path, *args], folder or path
    main.__builtins__ = sys.modules["builtins"]  # type: ignore[attr-defined]
    if not folder:
        sys.path_importer_cache[path] = None
    try:
        exec(marshal.loads(code), vars(main))  # noqa: S102 - running the script is the point
        wanted = 0
    except SystemExit as leaving:
        wanted = leaving.code if isinstance(leaving.code, int) else int(leaving.code is not None)
    # What the interpreter does at exit, short of taking itself apart.
    if _thread._count():
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    printed = flushed_sizes()
    if b"open" in code or b"IO" in code or b"Buffered" in code:
        for stream in gc.get_objects():
            if isinstance(stream, _io._IOBase) and not stream.closed:
                stream.flush()
    vars(main).clear()
    gc.collect()
    # Files that were left open, generators and `__del__` may print now. Only a real exit does that in the right order.
    if flushed_sizes() != printed:
        os.abort()
    return wanted & 0xFF


def flushed_sizes() -> "list[int]":
    for stream in sys.stdout, sys.stderr, sys.__stdout__:
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()
    return [os.lseek(copy, 0, os.SEEK_END) for copy in STREAMS]


def typical_script() -> None:
    """It reads and prints nothing."""
    import sys as system

    def main() -> object:
        print(end="")
        return list(map(int, "1 2".split())), system.stdin.readline, system.stdin.read, system.stdin.buffer.read  # noqa: SIM905

    main()


def serve() -> None:
    # What start-up has registered is not the script's, and would run in every child.
    atexit._clear()
    preload([])
    # CPython rewrites code and fills its caches in the first runs. Each child would otherwise copy those pages to do so.
    for _ in range(TRIAL_RUNS if hasattr(gc, "freeze") else 0):
        run_script(marshal.dumps(typical_script.__code__), "-c", "")
    preload([])
    known: set[str] = set()
    previous = b""
    report(0, 0, 0)
    while request := os.read(CONTROL, 1024):
        # Every page that the server writes to after a fork costs a fault, so it does little for a request like the last.
        if request != previous:
            job, words_size, size, *modules = (previous := request).decode().split()
            if not known.issuperset(modules):
                known.update(modules)
                preload(modules)
            work, split, length = run_script if job == "run" else compile_script, int(words_size), int(size)
        if child := os.fork():
            _, status, used = os.wait4(child, 0)
            report(status, int((used.ru_utime + used.ru_stime) * 1e6), used.ru_maxrss)
            continue
        exit_code = 1
        try:
            packet = os.read(CONTROL, length)
            os.close(CONTROL)
            exit_code = work(packet[split:], *packet[:split].decode().split("\0"))
        finally:
            os._exit(exit_code)


# The children replace the module, and these functions must keep their globals.
OWN = sys.modules["__main__"]
serve()
