"""Cleaning up when the process is told to end."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator

# Python already turns SIGINT into an exception. Windows has no SIGHUP.
_SIGNALS = [one for one in signal.Signals if one.name in ("SIGTERM", "SIGHUP")]


class _Terminated(BaseException):
    pass


@contextlib.contextmanager
def cleaned_up_by(clean_up: Callable[[], None]) -> Iterator[None]:
    """Calls it after the block. A signal unwinds the block, and takes effect afterwards.

    Signals that the program handles or ignores, as under nohup, are left alone.
    """
    on_main_thread = threading.current_thread() is threading.main_thread()
    fatal = [
        s for s in _SIGNALS if on_main_thread and signal.getsignal(s) == signal.SIG_DFL
    ]
    received: list[int] = []
    cleaning = False

    def handle(number: int, frame: object) -> None:
        received.append(number)
        if len(received) == 1 and not cleaning:
            raise _Terminated

    try:
        for number in fatal:
            signal.signal(number, handle)
        yield
    finally:
        cleaning = True
        clean_up()
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
