// If this cannot be built or run, TensorFlow is not to blame.

#include <iostream>
#include <string>

int main() { std::cout << std::string(40, ' '); }
