/* What the calls of a student's functions use. It includes nothing, so that no name can clash with theirs. */
#ifndef MINOS_CALLER_H
#define MINOS_CALLER_H

typedef long long minos_long;

/* Makes the call of the function with this index. */
void minos_call(minos_long index);

/* Also reads a truth value, and the count of a list, a tuple or a map. */
minos_long minos_int(void);
double minos_float(void);
char *minos_text(void);
/* Reads the next value only if it is null. */
int minos_null(void);
void *minos_allocate(minos_long bytes);

void minos_put_int(minos_long number);
void minos_put_unsigned(unsigned long long number);
void minos_put_float(double number);
void minos_put_bool(int truth);
void minos_put_bytes(const char *bytes, minos_long length);
void minos_put_text(const char *text);
void minos_put_letter(char letter);
void minos_put_count(char letter, minos_long count);
void minos_put_missing(void);

#define MINOS_NEW(type, count) (type *)minos_allocate((minos_long)(sizeof(type) * (count)))
#define MINOS_EACH(index, count) for (minos_long index = 0; index < (minos_long)(count); index++)
/* By the type that the student chose, so that 2.5 is never cut to 2. */
#define MINOS_PUT_NUMBER(value) \
    ((__typeof__(+(value)))0.5 > 0 ? minos_put_float((double)(value)) : minos_put_int((minos_long)(value)))
#define MINOS_PUT_TEXT(value) \
    (sizeof(value) == 1 ? minos_put_letter((char)(minos_long)(value)) : minos_put_text((const char *)(minos_long)(value)))

#endif
