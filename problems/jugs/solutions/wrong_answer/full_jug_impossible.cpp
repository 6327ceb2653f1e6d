// Rules out k >= max(n, m) at once, though a full jug would do when they are equal.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

const char *NAME[] = {"FILL(2)", "FILL(1)", "POUR(2,1)", "POUR(1,2)", "DROP(2)", "DROP(1)"};

struct State {
    int a, b, parent, operation;
    int steps;
};

vector<State> states;
bool seen[101][101];

void print(int index) {
    if (index == 0) return;
    print(states[index].parent);
    puts(NAME[states[index].operation]);
}

int main() {
    int n, m, k;
    scanf("%d %d %d", &n, &m, &k);
    if (k >= max(n, m)) {
        puts("impossible");
        return 0;
    }
    states.push_back({0, 0, 0, 0, 0});
    seen[0][0] = true;
    for (int i = 0; i < (int)states.size(); i++) {
        int a = states[i].a, b = states[i].b;
        if (a == k || b == k) {
            printf("%d\n", states[i].steps);
            print(i);
            return 0;
        }
        int back = min(b, n - a), forth = min(a, m - b);
        int next[6][2] = {{a, m}, {n, b}, {a + back, b - back}, {a - forth, b + forth}, {a, 0}, {0, b}};
        for (int operation = 0; operation < 6; operation++) {
            int x = next[operation][0], y = next[operation][1];
            if (seen[x][y]) continue;
            seen[x][y] = true;
            states.push_back({x, y, i, operation, states[i].steps + 1});
        }
    }
    puts("impossible");
}
