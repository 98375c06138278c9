"""Faults of the disk under a compiled model's STATE_DIR."""

import contextlib
import shutil
import sqlite3


def database(compiled):
    return compiled._engine.disk.store._database


def flush(compiled):
    compiled._engine.disk.store.flush()


def _change(compiled, statement, number):
    flush(compiled)
    path = database(compiled).path
    # An earlier fault may have left no database to change.
    with (
        contextlib.suppress(sqlite3.Error, UnicodeDecodeError),
        contextlib.closing(sqlite3.connect(f"file:{path}?mode=rw", uri=True)) as connection,
        connection,
    ):
        if rows := connection.execute("SELECT id, data FROM contents").fetchall():
            connection.execute(*statement(rows[number % len(rows)], rows[(number + 1) % len(rows)]))


def flip_a_bit(compiled, number):
    def statement(row, _):
        data = bytearray(row[1] if isinstance(row[1], bytes) and row[1] else b"?")
        data[number * 7919 % len(data)] ^= 1 << number % 8
        return "UPDATE contents SET data = ? WHERE id = ?", (bytes(data), row[0])

    _change(compiled, statement, number)


def mix_up_entries(compiled, number):
    """One gets the bytes of another, and their checksum too."""
    query = "UPDATE entries SET checksum = (SELECT checksum FROM entries WHERE id = ?) WHERE id = ?"
    _change(compiled, lambda row, other: (query, (other[0], row[0])), number)
    _change(compiled, lambda row, other: ("UPDATE contents SET data = ? WHERE id = ?", (other[1], row[0])), number)


def lose_an_entry(compiled, number):
    _change(compiled, lambda row, _: ("DELETE FROM contents WHERE id = ?", row[:1]), number)


def _rewrite(compiled, change):
    flush(compiled)
    if (path := database(compiled).path).exists():
        with path.open("rb") as file:
            data = file.read(16 << 20)  # Misled by a damaged page number, SQLite may have left a hole of terabytes.
        path.write_bytes(change(data))


def scribble_on_the_file(compiled, number):
    """At the start of one of SQLite's pages, where its structure lies."""

    def change(data):
        start = min(number % (len(data) // 8192 + 1) * 8192 + number % 29, len(data))
        return data[:start] + bytes([number % 256]) * 24 + data[start + 24 :]

    _rewrite(compiled, change)


def cut_the_file(compiled, number):
    _rewrite(compiled, lambda data: data[: len(data) * (number % 100) // 100])


def remove_the_folder(compiled, number):
    flush(compiled)
    shutil.rmtree(database(compiled).path.parent, ignore_errors=True)


FAULTS = [flip_a_bit, mix_up_entries, lose_an_entry, scribble_on_the_file, cut_the_file, remove_the_folder]


@contextlib.contextmanager
def full_disk(compiled):
    """Inside the block, SQLite finds that the file cannot grow."""
    target = database(compiled)
    connect = target._connect

    def limited():
        connection = connect()
        with contextlib.suppress(sqlite3.Error, UnicodeDecodeError):
            connection.execute("PRAGMA max_page_count = 1")  # which means its present size
        return connection

    flush(compiled)
    target._connect = limited
    try:
        yield
    finally:
        flush(compiled)
        del target._connect
