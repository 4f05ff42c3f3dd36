#include <algorithm>
#include <iostream>

int main() {
    int count, item, best = -1000, sum = 0;
    for (std::cin >> count; count-- && std::cin >> item;) best = std::max(best, sum = std::max(sum, 0) + item);
    std::cout << best << "\n";
}
