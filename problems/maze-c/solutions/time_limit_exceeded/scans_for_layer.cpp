// Right but slow: it has no queue, and scans the whole grid for the cells at each distance.
#include <cstdio>
#include <cstring>

const int DR[] = {1, 0, -1, 0};
const int DC[] = {0, 1, 0, -1};

char grid[505][505];
int dist[505][505];
int way[505][505];
char route[250005];

int main() {
    int n, m, er = 0, ec = 0;
    scanf("%d %d", &n, &m);
    memset(dist, -1, sizeof dist);
    for (int r = 0; r < n; r++) {
        scanf("%s", grid[r]);
        for (int c = 0; c < m; c++) {
            if (grid[r][c] == 'S') dist[r][c] = 0;
            if (grid[r][c] == 'E') er = r, ec = c;
        }
    }
    for (int layer = 0, deepest = 0; layer <= deepest; layer++) {
        for (int i = 0; i < n * m * 4; i++) {
            int r = i / 4 / m, c = i / 4 % m, d = i % 4;
            if (dist[r][c] != layer) continue;
            int nr = r + DR[d], nc = c + DC[d];
            if (nr < 0 || nr >= n || nc < 0 || nc >= m) continue;
            if (grid[nr][nc] == '#' || dist[nr][nc] != -1) continue;
            deepest = dist[nr][nc] = layer + 1;
            way[nr][nc] = d;
        }
    }
    int length = dist[er][ec];
    for (int i = length - 1; i >= 0; i--) {
        int d = way[er][ec];
        route[i] = "DRUL"[d];
        er -= DR[d], ec -= DC[d];
    }
    puts(length == -1 ? "X" : route);
}
