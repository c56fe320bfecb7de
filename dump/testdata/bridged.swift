// "//=" starts a line that every dump must have, "//+" one of an unstripped file,
// and "//-" one of a stripped file.
import ObjectiveC

//= @objc protocol Watcher {
//= // @objc - (void)changed:(long long)arg1;
@objc protocol Watcher { func changed(_ value: Int) }

//= @objc(APPView) class View: NSObject, Watcher {
@objc(APPView) class View: NSObject, Watcher {
    //+ @objc var width: Int
    //- // @objc - (void)setWidth:(long long)arg1;
    @objc var width = 0
    //+ @objc(drawAtX:y:) func draw(x: Int, y: Double)
    //- // @objc - (void)drawAtX:(long long)arg1 y:(double)arg2;
    @objc(drawAtX:y:) func draw(x: Int, y: Double) {}
    func changed(_ value: Int) {}
}

//= extension NSObject {
extension NSObject {
    //+ @objc(tag) func tag() -> Int
    //- // @objc - (long long)tag;
    @objc func tag() -> Int { 7 }
}
