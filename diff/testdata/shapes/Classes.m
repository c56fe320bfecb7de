// Two versions of an Objective-C library: the second is built with -DNEW.
#import <objc/NSObject.h>

@interface Widget : NSObject {
@private
#ifdef NEW
    long extra;
#endif
    long count;
}
@end

@implementation Widget
#ifdef NEW
- (void)added {}
- (double)retyped { return 0; }
#else
- (void)removed {}
- (int)retyped { return 0; }
#endif
@end

#ifndef NEW
@interface Gone : NSObject {
@public
    long shown;
}
@end

@implementation Gone
- (void)method {}
@end

int gone_function(void) { return 0; }
#endif
