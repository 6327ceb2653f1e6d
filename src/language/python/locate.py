"""Prints the real interpreter, then each folder where packages are or would be installed."""

import site
import sys

print(sys.executable)
if site.ENABLE_USER_SITE:
    print(site.getusersitepackages())
for folder in site.getsitepackages():
    print(folder)
