#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int count;
    std::cin >> count;
    std::vector<int> items(count);
    for (int &item : items) std::cin >> item;
    int best = items[0];
    for (int from = 0; from < count; from++)
        for (int to = from, sum = 0; to < count; to++) best = std::max(best, sum += items[to]);
    std::cout << best << "\n";
}
