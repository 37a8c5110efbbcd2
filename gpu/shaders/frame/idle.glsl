// Both stages of a program that draws nothing. See Context::expect_height.

void main() {}
