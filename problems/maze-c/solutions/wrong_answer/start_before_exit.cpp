// Stops scanning a row at S, so it misses an E later in that row.
#include <algorithm>
#include <iostream>
#include <queue>
#include <string>
#include <vector>
using namespace std;

const int DR[] = {0, 0, 1, -1};
const int DC[] = {1, -1, 0, 0};
const char LETTER[] = "RLDU";

int main() {
    int n, m;
    cin >> n >> m;
    vector<string> grid(n);
    int sr = 0, sc = 0, er = 0, ec = 0;
    for (int r = 0; r < n; r++) {
        cin >> grid[r];
        for (int c = 0; c < m; c++) {
            if (grid[r][c] == 'S') {
                sr = r, sc = c;
                break;
            }
            if (grid[r][c] == 'E') er = r, ec = c;
        }
    }

    vector<vector<int>> dist(n, vector<int>(m, -1));
    vector<vector<int>> way(n, vector<int>(m));
    dist[sr][sc] = 0;
    queue<pair<int, int>> todo;
    todo.push({sr, sc});
    while (!todo.empty()) {
        auto [r, c] = todo.front();
        todo.pop();
        for (int d = 0; d < 4; d++) {
            int nr = r + DR[d], nc = c + DC[d];
            if (nr < 0 || nr >= n || nc < 0 || nc >= m) continue;
            if (grid[nr][nc] == '#' || dist[nr][nc] != -1) continue;
            dist[nr][nc] = dist[r][c] + 1;
            way[nr][nc] = d;
            todo.push({nr, nc});
        }
    }

    if (dist[er][ec] == -1) {
        cout << "X\n";
        return 0;
    }
    string route;
    for (int r = er, c = ec; r != sr || c != sc;) {
        int d = way[r][c];
        route += LETTER[d];
        r -= DR[d];
        c -= DC[d];
    }
    reverse(route.begin(), route.end());
    cout << route << "\n";
}
