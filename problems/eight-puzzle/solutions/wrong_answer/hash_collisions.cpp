// Marks boards in a table by their number modulo a prime, and ignores collisions.
#include <cstdio>
#include <queue>
#include <string>
#include <vector>
using namespace std;

const int DR[] = {1, 0, -1, 0};
const int DC[] = {0, 1, 0, -1};
const int TABLE = 1000003;

int key(const string &board) { return stoi(board) % TABLE; }

int main() {
    string start(9, '0');
    for (char &tile : start) scanf(" %c", &tile);
    vector<bool> seen(TABLE);
    seen[key(start)] = true;
    queue<pair<string, string>> todo;
    todo.push({start, ""});
    while (!todo.empty()) {
        auto [board, route] = todo.front();
        todo.pop();
        if (board == "123456780") {
            printf("%d\n%s\n", (int)route.size(), route.c_str());
            return 0;
        }
        int blank = board.find('0');
        for (int d = 0; d < 4; d++) {
            int r = blank / 3 + DR[d], c = blank % 3 + DC[d];
            if (r < 0 || r >= 3 || c < 0 || c >= 3) continue;
            string next = board;
            swap(next[blank], next[r * 3 + c]);
            if (seen[key(next)]) continue;
            seen[key(next)] = true;
            todo.push({next, route + "DRUL"[d]});
        }
    }
    puts("impossible");
}
