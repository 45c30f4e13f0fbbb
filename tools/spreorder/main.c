#include "commands.h"

int main(int count, char **words) {
    return spreorder_main(count, words);
}
