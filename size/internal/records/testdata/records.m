#import <objc/NSObject.h>

@protocol Ringing
- (void)ring;
@end

@interface Bell : NSObject <Ringing>
@property int pitch;
@end

@implementation Bell
+ (void)cast {}
- (void)ring {}
@end

@implementation NSObject (Chime)
- (void)chime {}
@end
