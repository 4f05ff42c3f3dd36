"""Calls one function of a solution. The line that calls `call` is added at the end."""

import _ast  # noqa: F401 - a server imports it ahead, and so makes `compile` quick
import bisect
import collections
import functools
import heapq
import itertools
import json
import math
import operator
import re
import string
import sys
import typing

# Their names are there without an import, as on LeetCode.
OFFERED = [typing, collections, heapq, bisect, itertools, functools, math, string]
# For a depth-first search of any input that fits in memory.
RECURSION_LIMIT = 10**6


def usual_names() -> "dict[str, typing.Any]":
    names = {module.__name__: module for module in [*OFFERED, json, operator, re, sys]}
    for module in OFFERED:
        own = vars(module)
        names.update({name: own[name] for name in own.get("__all__", own) if name[0] != "_"})
    # `pow` must stay the built-in one, and `bisect.bisect_left` must work.
    del names["pow"]
    return {**names, "bisect": bisect, "__name__": "solution"}


def plain(value: typing.Any) -> typing.Any:
    """For a deque, or for what NumPy gives."""
    if isinstance(value, collections.deque):
        return list(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    sys.exit(f"the result holds a {type(value).__name__}, which is no JSON value; return a list, a dict or a number")


def call(code: str, name: str) -> None:
    getattr(sys, "set_int_max_str_digits", int)(0)
    sys.setrecursionlimit(RECURSION_LIMIT)
    # What it prints is no part of its result.
    arguments, stdout, sys.stdout = json.loads(sys.stdin.read()), sys.stdout, sys.stderr
    # `dataclasses` looks for a class's module.
    names = vars(sys.modules.setdefault("solution", type(sys)("solution")))
    names.update(usual_names())
    offered = names.get(name)
    try:
        exec(compile(code, sys.argv[0], "exec"), names)  # noqa: S102 - running the solution is the point
        if hasattr(names.get("Solution"), name):
            function = getattr(names["Solution"](), name)
        elif (function := names.get(name)) is offered:
            raise NameError(f"there is no function {name}, and no Solution.{name}")
        stdout.write(json.dumps(function(*arguments), default=plain) + "\n")
    except Exception as error:  # noqa: BLE001 - it is shown, with the solution's own lines
        linecache, traceback = __import__("linecache"), __import__("traceback")
        linecache.cache[sys.argv[0]] = len(code), None, code.splitlines(keepends=True), sys.argv[0]
        frames = traceback.format_tb(error.__traceback__)[1:]
        cause = traceback.format_exception_only(type(error), error)
        sys.exit("".join(["Traceback (most recent call last):\n", *frames, *cause]).rstrip())
