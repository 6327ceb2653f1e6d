// Assumes that no more than 4,096 cells ever wait in the queue at once.
#include <cstdio>
#include <cstring>

const int DR[] = {1, 0, -1, 0};
const int DC[] = {0, 1, 0, -1};
const int QUEUE = 4096;

char grid[505][505];
int dist[505][505];
int queue_r[QUEUE], queue_c[QUEUE];

int main() {
    int n, m, head = 0, tail = 1, er = 0, ec = 0;
    scanf("%d %d", &n, &m);
    memset(dist, -1, sizeof dist);
    for (int r = 0; r < n; r++) {
        scanf("%s", grid[r]);
        for (int c = 0; c < m; c++) {
            if (grid[r][c] == 'S') queue_r[0] = r, queue_c[0] = c, dist[r][c] = 0;
            if (grid[r][c] == 'E') er = r, ec = c;
        }
    }
    while (head != tail) {
        int r = queue_r[head], c = queue_c[head];
        head = (head + 1) % QUEUE;
        for (int d = 0; d < 4; d++) {
            int nr = r + DR[d], nc = c + DC[d];
            if (nr < 0 || nr >= n || nc < 0 || nc >= m) continue;
            if (grid[nr][nc] == '#' || dist[nr][nc] != -1) continue;
            dist[nr][nc] = dist[r][c] + 1;
            queue_r[tail] = nr, queue_c[tail] = nc;
            tail = (tail + 1) % QUEUE;
        }
    }
    puts(dist[er][ec] == -1 ? "NO" : "YES");
}
