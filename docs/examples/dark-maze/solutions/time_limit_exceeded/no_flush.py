# Waits for the reply to a move that is still in its buffer.
import sys

sys.stdout.write("D\n")
sys.stdin.readline()
