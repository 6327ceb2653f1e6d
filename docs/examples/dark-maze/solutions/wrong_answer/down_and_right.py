# Takes the exit to be below and to the right.
while True:
    for move in "DR":
        print(move, flush=True)
        if input() == "exit":
            exit()
