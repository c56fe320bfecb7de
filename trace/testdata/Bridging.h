void retainAndRelease(void *object, int times);
int forkProcess(void);
void onBadStacks(void (*work)(void));
