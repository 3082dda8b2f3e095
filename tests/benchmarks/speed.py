"""Every benchmark of time and memory. It takes about half an hour; name parts to run only those.

python tests/benchmarks/speed.py [PART...]
"""

import sys

import attribution
import fcd
import landmarks
import loading
import messages
import normalizer
import peers
import reuse
import scale
import tasks
import verification

PARTS = {
    "peers": peers.main,
    "fcd": fcd.main,
    "tasks": tasks.main,
    "ncd": landmarks.ncd,
    "short": landmarks.short,
    "validation": attribution.times,
    "verify": lambda: verification.with_pan_2013(verification.speed),
    "reuse": reuse.speed,
    "loading": loading.main,
    "messages": messages.main,
    "normalizer": normalizer.main,
    "scale": scale.main,
    "many": attribution.many,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
