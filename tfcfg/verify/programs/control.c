/* If this cannot be built or run, TensorFlow is not to blame. */

#include <stdio.h>

int main(void) { return puts("") < 0; }
