// A* that breaks ties by making its guess 1% too high, so a longer route can arrive first.
#include <cstdlib>
#include <iostream>
#include <queue>
#include <string>
#include <tuple>
#include <vector>
using namespace std;

const int DR[] = {0, 0, 1, -1};
const int DC[] = {1, -1, 0, 0};

int main() {
    int n, m;
    cin >> n >> m;
    vector<string> grid(n);
    int sr = 0, sc = 0, er = 0, ec = 0;
    for (int r = 0; r < n; r++) {
        cin >> grid[r];
        for (int c = 0; c < m; c++) {
            if (grid[r][c] == 'S') sr = r, sc = c;
            if (grid[r][c] == 'E') er = r, ec = c;
        }
    }

    vector<vector<int>> dist(n, vector<int>(m, -1));
    dist[sr][sc] = 0;
    vector<vector<bool>> closed(n, vector<bool>(m));
    priority_queue<tuple<int, int, int>> todo;
    todo.push({0, sr, sc});
    while (!todo.empty()) {
        auto [priority, r, c] = todo.top();
        todo.pop();
        if (r == er && c == ec) break;
        if (closed[r][c]) continue;
        closed[r][c] = true;
        for (int d = 0; d < 4; d++) {
            int nr = r + DR[d], nc = c + DC[d];
            if (nr < 0 || nr >= n || nc < 0 || nc >= m) continue;
            if (grid[nr][nc] == '#' || closed[nr][nc]) continue;
            if (dist[nr][nc] != -1 && dist[nr][nc] <= dist[r][c] + 1) continue;
            dist[nr][nc] = dist[r][c] + 1;
            todo.push({-100 * dist[nr][nc] - 101 * (abs(nr - er) + abs(nc - ec)), nr, nc});
        }
    }

    cout << dist[er][ec] << "\n";
}
