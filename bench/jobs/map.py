# Word count's mapper, as a Streaming tutorial has it.
import sys

for line in sys.stdin:
    for word in line.split():
        print(f"{word}\t1")
