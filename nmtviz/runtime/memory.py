"""Tunes the allocator of a process that is there only to run models."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_MAX, M_ARENA_MAX = -1, -4, -8  # from glibc's malloc.h
NEVER = 2**31 - 1


def keep_freed_memory() -> None:
    """Stops glibc from giving each batch's buffers back, only to fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_TRIM_THRESHOLD, NEVER)
        libc.mallopt(M_MMAP_MAX, 0)
        libc.mallopt(M_ARENA_MAX, 1)  # other threads' arenas would give theirs back regardless
