"""The equation of state of hard disks, with error bars, against Henderson's formula."""

import matplotlib.pyplot as plt
import numpy as np

import carom

gas = carom.Scene(until=60, measure={"after": 10})
gas.add_body(fill={"lattice": "square", "count": 400, "packing": 0.1}, radius=0.5, temperature=1)

# Runs that differ only in their seeds are independent, so their scatter gives the error of their mean.
PACKING, Z = "bodies.1.fill.packing", "measures.compressibility.mean"
table = carom.sweep(gas, {PACKING: "0.1:0.6:6", "seed": range(1, 7)}, Z, pool="seed")
packing, measured, error = table[PACKING], table[Z], table[f"{Z}.standard_error"]

print("packing  PV/NkT   error")
for row in zip(packing, measured, error, strict=True):
    print("{:7.2f} {:7.4f} {:7.4f}".format(*row))

curve = np.linspace(0, 0.62)
plt.plot(curve, (1 + curve**2 / 8) / (1 - curve) ** 2, label="Henderson")
plt.errorbar(packing, measured, error, fmt="o", capsize=3, label="Carom, 400 disks")
plt.xlabel("packing fraction")
plt.ylabel("PV / NkT")
plt.legend()
plt.savefig("hard-disks.png")
