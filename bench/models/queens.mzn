% N-Queens, with x[i] the row of the queen in column i. The benchmark adds the solve item.
include "alldifferent.mzn";

int: N;
array[1..N] of var 1..N: x;

constraint alldifferent(x);
constraint alldifferent(i in 1..N)(x[i] + i);
constraint alldifferent(i in 1..N)(x[i] - i);
