// Right but slow: it tries every list of each length in turn, and remembers no state.
#include <algorithm>
#include <cstdio>
#include <numeric>
using namespace std;

const char *NAME[] = {"FILL(1)", "FILL(2)", "DROP(1)", "DROP(2)", "POUR(1,2)", "POUR(2,1)"};
int n, m, k, chosen[200];

bool search(int a, int b, int done, int length) {
    if (done == length) return a == k || b == k;
    int forth = min(a, m - b), back = min(b, n - a);
    int next[6][2] = {{n, b}, {a, m}, {0, b}, {a, 0}, {a - forth, b + forth}, {a + back, b - back}};
    for (int operation = 0; operation < 6; operation++) {
        int x = next[operation][0], y = next[operation][1];
        chosen[done] = operation;
        if ((x != a || y != b) && search(x, y, done + 1, length)) return true;
    }
    return false;
}

int main() {
    scanf("%d %d %d", &n, &m, &k);
    if (k > max(n, m) || k % gcd(n, m) != 0) {
        puts("impossible");
        return 0;
    }
    int length = 0;
    while (!search(0, 0, 0, length)) length++;
    printf("%d\n", length);
    for (int i = 0; i < length; i++) puts(NAME[chosen[i]]);
}
