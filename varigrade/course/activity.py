"""What a class has done so far in one lab, each in one query and with nothing graded."""

from varigrade.course.assignment import Assignment


def checks_used(assignment: Assignment) -> dict[str, int]:
    sql = "SELECT student, count(*) FROM checks WHERE lab = ? GROUP BY student"
    return dict(assignment.store.run(sql, assignment.lab.name))


def submitters(assignment: Assignment) -> set[str]:
    """The students on the roster from whom anything has come, by any way."""
    sql = "SELECT DISTINCT student FROM submissions WHERE lab = ?"
    rows = assignment.store.run(sql, assignment.lab.name)
    return {id for (id,) in rows if id in assignment.course.roster}


def shown_students(assignment: Assignment) -> set[str]:
    """Those whose worked solution is out."""
    sql = "SELECT student FROM shown WHERE lab = ?"
    return {id for (id,) in assignment.store.run(sql, assignment.lab.name)}
