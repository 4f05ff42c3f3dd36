"""Wrong: chases the lights down without ever pressing the first row."""

above = pressed = count = 0
for _ in range(10):
    row = int(input().replace("O", "1").replace("#", "0"), 2)
    count += f"{pressed:b}".count("1")
    above, pressed = pressed, (row ^ above ^ pressed ^ pressed << 1 ^ pressed >> 1) & 1023
print(-1 if pressed else count)
