#include <cstdlib>
#include <iostream>
#include <random>

int main(int, char **argv) {
    std::mt19937 random(std::atoi(argv[1]));
    int count = random() % 10 + 1;
    std::cout << count << "\n";
    while (count--) std::cout << int(random() % 21) - 10 << (count ? " " : "\n");
}
