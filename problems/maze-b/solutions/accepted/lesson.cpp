// As a first lesson teaches it: a cell is marked when it leaves the queue, and the grid is on the stack.
#include <bits/stdc++.h>
using namespace std;

struct Step {
    int r, c;
    int moves;
};

int main() {
    int n, m;
    cin >> n >> m;
    char grid[n][m];
    bool visited[n][m];
    queue<Step> q;
    for (int r = 0; r < n; r++) {
        for (int c = 0; c < m; c++) {
            cin >> grid[r][c];
            visited[r][c] = false;
            if (grid[r][c] == 'S') q.push({r, c, 0});
        }
    }

    while (!q.empty()) {
        Step s = q.front();
        q.pop();
        if (s.r < 0 || s.r >= n || s.c < 0 || s.c >= m) continue;
        if (grid[s.r][s.c] == '#' || visited[s.r][s.c]) continue;
        visited[s.r][s.c] = true;
        if (grid[s.r][s.c] == 'E') {
            cout << s.moves;
            return 0;
        }
        q.push({s.r + 1, s.c, s.moves + 1});
        q.push({s.r - 1, s.c, s.moves + 1});
        q.push({s.r, s.c + 1, s.moves + 1});
        q.push({s.r, s.c - 1, s.moves + 1});
    }
    cout << -1;
}
