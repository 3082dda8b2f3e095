"""Writes the smallest Outlook .msg: a compound file ([MS-CFB]) with one storage."""

import struct

SECTOR, END, FREE, FAT = 512, 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD
SMALL = 64


def msg(properties):
    """`properties` maps a property's number to a str, to bytes, or to an int for a time."""
    streams, table = {}, bytes(32)
    for number, value in properties.items():
        kind = {str: 0x001F, bytes: 0x0102, int: 0x0040}[type(value)]
        if kind != 0x0040:
            data = value.encode("utf-16-le") if kind == 0x001F else value
            streams[f"__substg1.0_{number:04X}{kind:04X}"], value = data, len(data)
        table += struct.pack("<HHIQ", kind, number, 6, value)
    return compound({**streams, "__properties_version1.0": table})


def compound(streams):
    small, small_table, entries = b"", [], b""
    for number, (name, data) in enumerate(streams.items(), 1):
        sibling = number + 1 if number < len(streams) else FREE
        entries += entry(name, 2, sibling, FREE, append(small_table, data, SMALL), len(data))
        small += padded(data, SMALL)
    table = [FAT]
    directory = entry("Root Entry", 5, FREE, 1, append(table, small, SECTOR), len(small)) + entries
    header = struct.pack(
        "<8s16x5H6x9I",
        *(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", 0x3E, 3, 0xFFFE, 9, 6, 0, 1),
        *(append(table, directory, SECTOR), 0, 4096, append(table, b"x", SECTOR), 1, END, 0),
    )
    parts = (header + numbers([0], 109), numbers(table), small, directory, numbers(small_table))
    return b"".join(padded(part, SECTOR) for part in parts)


def entry(name, kind, sibling, child, start, size):
    wide = name.encode("utf-16-le")
    return struct.pack(
        "<64sHBB3I36xIQ", wide, len(wide) + 2, kind, 1, FREE, sibling, child, start, size
    )


def append(table, data, size):
    """Chains the sectors that `data` needs, and returns the first."""
    first = len(table)
    table += [*range(first + 1, first + len(padded(data, size)) // size), END]
    return first


def numbers(values, length=128):
    return struct.pack(f"<{length}I", *values, *[FREE] * (length - len(values)))


def padded(data, size):
    return data + bytes(-len(data) % size)
