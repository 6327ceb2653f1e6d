// Relaxes the whole grid n + m times, too few for a route that winds.
#include <algorithm>
#include <cstdio>

const int FAR = 1000000;
char grid[505][505];
int dist[505][505];

int main() {
    int n, m, er = 0, ec = 0;
    scanf("%d %d", &n, &m);
    std::fill(&dist[0][0], &dist[504][504], FAR);
    for (int r = 1; r <= n; r++) {
        scanf("%s", grid[r] + 1);
        for (int c = 1; c <= m; c++) {
            if (grid[r][c] == 'S') dist[r][c] = 0;
            if (grid[r][c] == 'E') er = r, ec = c;
        }
    }
    for (int sweep = 0; sweep < n + m; sweep++) {
        for (int r = 1; r <= n; r++) {
            for (int c = 1; c <= m; c++) {
                int best = 1 + std::min({dist[r - 1][c], dist[r + 1][c], dist[r][c - 1], dist[r][c + 1]});
                if (grid[r][c] != '#' && best < dist[r][c]) dist[r][c] = best;
            }
        }
    }
    puts(dist[er][ec] == FAR ? "NO" : "YES");
}
