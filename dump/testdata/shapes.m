// Each comment that starts with "//=" is a line that the dump must have.
#import <objc/NSObject.h>

@class NSString, NSError;
typedef struct Point { double x, y; } Point;
typedef struct Frame { Point origin; Point corners[2]; struct Frame *next; } Frame;

@protocol Named <NSObject>
//= @property (nonatomic, readonly, copy) NSString *name;
@property (nonatomic, readonly, copy) NSString *name;
@end

//= @protocol Drawable <Named>
@protocol Drawable <Named>
//= - (void)draw:(_Bool (^)(NSString *, int))arg1;
- (void)draw:(BOOL (^)(NSString *, int))done;
//= @optional
@optional
//= + (oneway void)flush;
+ (oneway void)flush;
@end

//= @interface Shape : NSObject <Drawable> {
@interface Shape : NSObject <Drawable> {
    //= struct Frame _frame;  // +0x8
    //= struct Point corners[2];
    Frame _frame;
    //= unsigned int _filled : 1;  // +0x40
    unsigned _filled : 1;
    //= int (*_rows)[3];  // +0x48
    int (*_rows)[3];
    //= UnknownFunctionPointer _callback;  // +0x50
    void (*_callback)(int);
    union { int whole; float real; } _number;
    __unsafe_unretained id *_objects;
}
//= @property (weak) id<Drawable> delegate;
@property (weak) id<Drawable> delegate;
//= @property (nonatomic, getter=isHidden) _Bool hidden;
@property (nonatomic, getter=isHidden) BOOL hidden;
//= @property (class, readonly) int count;
@property (class, readonly) int count;
@end

@implementation Shape {
    int _cache;
}
+ (int)count { return 1; }
- (NSString *)name { return nil; }
- (void)draw:(BOOL (^)(NSString *, int))done {}
//= - (struct Point)move:(const char *)arg1 error:(id *)arg2;
- (Point)move:(const char *)how error:(NSError **)error { return _frame.origin; }
@end

//= @interface Circle : Shape {
@interface Circle : Shape
@end

@implementation Circle {
    //= float _cache_;  // +0x78
    float _cache;
}
@end

//= @interface NSObject (Shapes)
@interface NSObject (Shapes)
@end

@implementation NSObject (Shapes)
//= + (SEL)selectorFor:(Class)arg1;
+ (SEL)selectorFor:(Class)kind { return 0; }
@end
