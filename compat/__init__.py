"""Wire formats that clients already speak. They translate, and hold no game rule."""
