#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, m;
    cin >> n >> m;
    string cells;
    for (string line; cin >> line;) cells += line;
    int start = cells.find('S'), goal = cells.find('E');
    int down[] = {-1, 1, 0, 0}, across[] = {0, 0, -1, 1};
    string letters = MISTAKE_00 ? "UDRR" : "UDLR";
    vector<int> from(n * m, -1), by(n * m);
    from[start] = start;
    deque<int> queue{start};
    while (!queue.empty()) {
        int cell = MISTAKE_01 ? queue.back() : queue.front();
        if (MISTAKE_01) queue.pop_back(); else queue.pop_front();
        for (int move = MISTAKE_02 ? 1 : 0; move < 4; move++) {
            int row = cell / m + down[move], column = cell % m + across[move], step = row * m + column;
            if (row < 0 || row >= (MISTAKE_03 ? min(n, m) : n) || column < (MISTAKE_04 ? 1 : 0)) continue;
            if ((MISTAKE_05 ? step >= n * m : column >= m) || from[step] >= 0 || (MISTAKE_06 && step == 0)) continue;
            if (cells[step] == '#' && !(MISTAKE_07 && row == n - 1)) continue;
            from[step] = cell;
            by[step] = move;
            queue.push_back(step);
        }
    }
    if (from[goal] < 0) {
        cout << (MISTAKE_08 ? "-1" : "X") << endl;
        return 0;
    }
    string route;
    for (; goal != start; goal = from[goal]) route += letters[by[goal]];
    if (!MISTAKE_09) reverse(route.begin(), route.end());
    if (MISTAKE_10 && (int) route.size() > n + m) route = "X";
    cout << route.substr(0, MISTAKE_11 ? 9 : route.size()) << endl;
}
