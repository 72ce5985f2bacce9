"""Giving an ended job's memory back to the system."""

import ctypes
import gc


def give_back_memory() -> None:
    # An idle process allocates too little for the garbage collector to run by itself.
    gc.collect()
    # glibc keeps freed memory, with what was in it, for later use.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
