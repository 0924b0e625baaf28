"""Reads files in a child process, under caps, so that no file can hold up or kill the bridge.

A child takes one pickled job at a time from its input, and answers each with a mark and some bytes. It stays
for the next job, because every choice in a preview reads the file again.
"""

import json
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

import gevent
from gevent import subprocess
from gevent.lock import Semaphore

from ..engine.errors import Refusal
from ..engine.text import t

SECONDS = 20
MEMORY = 512 * 1024 * 1024
IDLE_SECONDS = 120
COMMAND = "read-files"
_ANSWER, _REFUSAL = b"A", b"R"
_ADVICE = t("Copy the roster into a new file, or paste its cells.")

Child = subprocess.Popen[bytes]
_seats = Semaphore(2)
"""This many files are read at once, and the rest wait."""
_idle: dict[Child, Any] = {}
"""Each has the timer that will end it."""
_busy: dict[Child, str] = {}
"""Each has the name of whoever may cancel it."""


def run(job: Callable[..., bytes], *args: Any, asker: str = "") -> bytes:
    """Gives what `job(*args)` returns in a child, or raises its refusal."""
    with _seats:
        child = _take_child()
        _busy[child] = asker
        try:
            with gevent.Timeout(SECONDS, TimeoutError):
                _send(child.stdin, pickle.dumps((job, args)))
                mark, answer = _receive(child.stdout), _receive(child.stdout)
        except TimeoutError:
            _end(child)
            raise Refusal(
                t("Reading this file takes over {most} seconds. {advice}", most=SECONDS, advice=_ADVICE),
                code="too_large",
            ) from None
        except (EOFError, OSError):
            _end(child)
            if child not in _busy:
                raise Refusal(t("Reading the file was cancelled.")) from None
            problem = t(
                "Reading this file takes over {number} MB of memory, or it is damaged.",
                number=MEMORY // 2**20,
            )
            raise Refusal(f"{problem} {_ADVICE}", code="too_large") from None
        finally:
            _busy.pop(child, None)
        _idle[child] = gevent.spawn_later(IDLE_SECONDS, _retire, child)
    if mark == _REFUSAL:
        code, reason, field = json.loads(answer)
        raise Refusal(reason, code=code, field=field)
    return answer


def cancel(asker: str) -> None:
    for child in [child for child, whose in _busy.items() if whose == asker]:
        del _busy[child]
        child.kill()


def _take_child() -> Child:
    while _idle:
        child, retirement = _idle.popitem()
        retirement.kill(block=False)
        if child.poll() is None:
            return child
    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-m", "turnline"]
    return subprocess.Popen([*program, COMMAND], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def _retire(child: Child) -> None:
    if _idle.pop(child, None) is not None:
        _end(child)


def _end(child: Child) -> None:
    child.kill()
    with suppress(OSError), child:
        child.wait()


def _send(pipe: Any, data: bytes) -> None:
    pipe.write(len(data).to_bytes(8))
    pipe.write(data)
    pipe.flush()


def _receive(pipe: Any) -> bytes:
    head: bytes = pipe.read(8)
    data: bytes = pipe.read(int.from_bytes(head))
    if len(head) < 8 or len(data) < int.from_bytes(head):
        raise EOFError
    return data


def serve(jobs: IO[bytes], answers: IO[bytes]) -> None:
    """The child's side. It ends with its parent, whose pipe then closes."""
    _cap_memory()
    with suppress(EOFError, OSError, MemoryError, KeyboardInterrupt):
        while True:
            job, args = pickle.loads(_receive(jobs))
            try:
                mark, answer = _ANSWER, job(*args)
            except Refusal as refusal:
                mark, answer = _REFUSAL, json.dumps([refusal.code, refusal.text, refusal.field]).encode()
            _send(answers, mark)
            _send(answers, answer)


def _cap_memory() -> None:
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # This is a JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with its flag for a process's memory and that limit.
        limits = (ctypes.c_uint64 * 18)()
        limits[2], limits[14] = 0x100, MEMORY
        kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
    else:
        import resource

        # macOS has no cap that it enforces, and refuses this one.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
