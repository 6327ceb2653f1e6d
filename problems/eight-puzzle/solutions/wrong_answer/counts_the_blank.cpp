// Adds the distance of the blank to the guess, which can then be too high.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
using namespace std;

const int DR[] = {0, 0, 1, -1};
const int DC[] = {1, -1, 0, 0};
int board[9];
string route;

int guess() {
    int steps = 0;
    for (int i = 0; i < 9; i++) {
        int home = (board[i] + 8) % 9;
        steps += abs(i / 3 - home / 3) + abs(i % 3 - home % 3);
    }
    return steps;
}

bool search(int blank, int moves_left, int last) {
    int steps = guess();
    if (steps == 0) return true;
    if (steps > moves_left) return false;
    for (int d = 0; d < 4; d++) {
        int r = blank / 3 + DR[d], c = blank % 3 + DC[d];
        if (r < 0 || r >= 3 || c < 0 || c >= 3 || (d ^ 1) == last) continue;
        swap(board[blank], board[r * 3 + c]);
        route += "RLDU"[d];
        if (search(r * 3 + c, moves_left - 1, d)) return true;
        route.pop_back();
        swap(board[blank], board[r * 3 + c]);
    }
    return false;
}

int main() {
    int blank = 0, inversions = 0;
    for (int i = 0; i < 9; i++) {
        scanf("%d", &board[i]);
        if (board[i] == 0) blank = i;
        for (int j = 0; j < i; j++) inversions += board[i] != 0 && board[j] > board[i];
    }
    if (inversions % 2 == 0) {
        for (int limit = 0; limit <= 40; limit++) {
            if (search(blank, limit, -1)) {
                printf("%d\n%s\n", (int)route.size(), route.c_str());
                return 0;
            }
        }
    }
    puts("impossible");
}
