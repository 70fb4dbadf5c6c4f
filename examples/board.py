"""How fast does a board spin after it tips off a table? Carom against Bacon, Heald and James's measurements (2001)."""

import matplotlib.pyplot as plt
import numpy as np

import carom

overhang = np.array([0.10, 0.30, 0.55, 0.85, 1.10, 1.30, 1.60, 1.85, 2.10, 2.30]) / 100
measured = np.array([6.93, 8.80, 10.03, 10.90, 11.57, 12.20, 12.47, 12.57, 12.17, 12.43])
deviation = np.array([0.26, 0.24, 0.34, 0.36, 0.37, 0.67, 0.62, 0.37, 0.31, 0.55])

plt.errorbar(100 * overhang, measured, deviation, fmt="ko", capsize=3, label="measured")
for thickness in ["1.3 cm", "0.1 mm"]:
    table = carom.sweep("board", {"overhang": overhang}, "bodies.board.spin", thickness=thickness)
    spin = abs(table["bodies.board.spin"])
    print(f"{thickness} thick: the worst point is {max(abs(spin - measured) / deviation):.1f} deviations off")
    plt.plot(100 * overhang, spin, label=f"Carom, {thickness} thick")

data = {"overhang": overhang, "|bodies.board.spin|": measured, "deviation": deviation}
friction = carom.fit("board", data, free="friction").free["friction"]
print(f"The spins give a kinetic friction of {friction.value:.2f} +- {friction.error:.2f}; they measured 0.24")

plt.xlabel("overhang (cm)")
plt.ylabel("spin (rad/s)")
plt.legend()
plt.savefig("board.png")
