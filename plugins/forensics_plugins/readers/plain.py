"""Plain text: any file that no other reader takes."""

from forensics_core import Reading, decode
from forensics_plugins.readers.signatures import refuse_other_formats


def read(data: bytes, encoding: str | None) -> Reading:
    """Plain text in any common encoding, less its BOM."""
    refuse_other_formats(data)
    return decode(data, encoding)
